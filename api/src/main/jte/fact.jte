@param String name
@param Object value
@if(value != null)<dt>${name}</dt><dd><bdi>${value.toString()}</bdi></dd>@endif
