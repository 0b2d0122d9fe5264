package dev.windlass.spring;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** An annotated method, checked, and called through its bean's proxy. */
final class JobMethod implements Handler<Object> {
    /** As many as Boot's connection pool has. With more, most handlers would only wait for a connection. */
    static final int DEFAULT_CONCURRENCY = 10;

    private final Object bean;
    private final Method invocable;
    private final @Nullable Class<?> jobType;
    private final boolean takesAttempt;

    JobMethod(Object bean, Class<?> beanType, Method method, boolean takesJob) {
        List<Class<?>> parameters = List.of(method.getParameterTypes());
        int jobs = takesJob ? 1 : 0;
        takesAttempt = parameters.indexOf(Attempt.class) == jobs;
        if (parameters.size() != jobs + (takesAttempt ? 1 : 0)
                || (takesJob && Attempt.class.isAssignableFrom(parameters.get(0)))) {
            throw invalid("expected the parameters " + (takesJob ? "(job) or (job, Attempt)" : "() or (Attempt)")
                    + ", got "
                    + parameters.stream().map(Class::getSimpleName).collect(Collectors.joining(", ", "(", ")")));
        }
        refuseAsynchronous(beanType, method);
        this.bean = bean;
        this.invocable = throughProxy(bean, method);
        this.jobType = takesJob ? jobType(ResolvableType.forMethodParameter(method, 0, beanType)) : null;
    }

    /** What payloads are read as. */
    Class<?> jobType() {
        return requireNonNullElse(jobType, JsonText.class);
    }

    @Override
    public void handle(Object job, Attempt attempt) throws Exception {
        Object[] arguments = Stream.of(jobType == null ? null : job, takesAttempt ? attempt : null)
                .filter(Objects::nonNull)
                .toArray();
        try {
            Object result = invocable.invoke(bean, arguments);
            if (result != null) {
                attempt.result(result);
            }
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
        }
    }

    private static void refuseAsynchronous(Class<?> beanType, Method method) {
        Class<?> returned = method.getReturnType();
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanType, Async.class)
                || Stream.of(Future.class, CompletionStage.class, Flow.Publisher.class)
                        .anyMatch(type -> type.isAssignableFrom(returned))
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned) != null) {
            throw invalid(
                    "is asynchronous, so its job would succeed before its work is done; do the work in the method");
        }
    }

    private static Method throughProxy(Object bean, Method method) {
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers)
                || Modifier.isStatic(modifiers)
                || (Modifier.isFinal(modifiers) && AopUtils.isCglibProxy(bean))) {
            throw invalid("is " + Modifier.toString(modifiers)
                    + ", so it cannot be called through its bean's proxy; make it an ordinary public method");
        }
        try {
            Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
            ReflectionUtils.makeAccessible(invocable);
            return invocable;
        } catch (IllegalStateException e) {
            throw invalid("is in none of the interfaces of its bean's proxy; declare it in one");
        }
    }

    /** A payload is read by its class, so the elements of a {@code List<Order>} would arrive as maps. */
    private static Class<?> jobType(ResolvableType type) {
        boolean plainMap = type.toClass() == Map.class
                && type.getGeneric(0).toClass() == String.class
                && type.getGeneric(1).toClass() == Object.class;
        if (type.hasGenerics() && !plainMap) {
            throw invalid("takes " + type + ", whose type arguments are lost at run time; wrap it in a record");
        }
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    private static InvalidInputException invalid(String problem) {
        return new InvalidInputException("", problem);
    }
}
