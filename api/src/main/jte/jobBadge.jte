@import dev.windlass.job.JobInfo
@param JobInfo job
@template.badge(job.cancelling() ? "cancelling" : job.state())
