package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.JobKind;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.Schedule;
import dev.windlass.worker.handler.HandlerOptions;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.type.MethodMetadata;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The queues and schedules that the beans' annotations describe. An error names the method. */
final class AnnotatedBeans {
    /** A queue, and the method that handles it. */
    record Served(String queue, String where, JobMethod method, HandlerOptions options, List<String> events) {}

    private final Environment environment;
    private final Map<String, Served> served = new LinkedHashMap<>();
    private final Set<String> beanNames = new HashSet<>();
    private final Set<String> disabledQueues = new HashSet<>();
    private final List<Schedule> schedules = new ArrayList<>();
    private final Map<String, String> methodKeyByScheduleId = new HashMap<>();

    AnnotatedBeans(ConfigurableListableBeanFactory beans, Environment environment) {
        this.environment = environment;
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : determineBeanClass(beans, name);
            if (type != null && !findAnnotatedMethods(type).isEmpty()) {
                Class<?> own = ClassUtils.getUserClass(type);
                beanNames.add(name);
                scan(
                        own,
                        JobHandler.class,
                        (method, where, on) ->
                                handler(where, new JobMethod(beans.getBean(name), own, method, true), on));
                scan(
                        own,
                        Recurring.class,
                        (method, where, on) ->
                                recurring(where, own, new JobMethod(beans.getBean(name), own, method, false), on));
            }
        }
    }

    static List<Method> findAnnotatedMethods(Class<?> type) {
        if (!AnnotationUtils.isCandidateClass(type, JobHandler.class)) {
            return List.of();
        }
        ReflectionUtils.MethodFilter filter = method -> AnnotatedElementUtils.hasAnnotation(method, JobHandler.class)
                || AnnotatedElementUtils.hasAnnotation(method, Recurring.class);
        return List.copyOf(MethodIntrospector.selectMethods(ClassUtils.getUserClass(type), filter));
    }

    private static @Nullable Class<?> determineBeanClass(ConfigurableListableBeanFactory beans, String name) {
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
        if (type != null && Modifier.isAbstract(type.getModifiers()) && isImplicitlyLazy(beans, name)) {
            return AopProxyUtils.ultimateTargetClass(beans.getBean(name));
        }
        return type;
    }

    /**
     * Whether an application's {@code @Bean} is lazy only through {@code spring.main.lazy-initialization}. Creating it is
     * the only way to learn its class, and is what the application does without that property.
     */
    private static boolean isImplicitlyLazy(ConfigurableListableBeanFactory beans, String name) {
        if (!beans.containsBeanDefinition(name)
                || !(beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition definition)) {
            return false;
        }
        MethodMetadata factoryMethod = definition.getFactoryMethodMetadata();
        return definition.isLazyInit()
                && definition.isSingleton()
                && factoryMethod != null
                && !factoryMethod.getDeclaringClassName().startsWith("org.springframework.")
                && !factoryMethod.isAnnotated(Lazy.class.getName())
                && !definition.getMetadata().isAnnotated(Lazy.class.getName());
    }

    /** The beans that have an annotated method. */
    Set<String> beanNames() {
        return beanNames;
    }

    /** The names of the {@link Recurring} methods whose {@code cron} is {@link Scheduled#CRON_DISABLED}. */
    Set<String> disabledQueues() {
        return disabledQueues;
    }

    Collection<Served> served() {
        return served.values();
    }

    List<Schedule> schedules() {
        return schedules;
    }

    Map<String, String> methodKeyByScheduleId() {
        return methodKeyByScheduleId;
    }

    /** Identifies a {@link Recurring} method by its class and its {@code name} as written, before placeholders are resolved. */
    private static String createMethodKey(String className, Recurring annotation) {
        return className + "#" + annotation.name();
    }

    /** Whether the application's code has the {@link Recurring} method, even if this instance has no bean of its class. */
    static boolean isMethodInCode(@Nullable ClassLoader loader, String methodKey) {
        String className = methodKey.split("#", 2)[0];
        return ClassUtils.isPresent(className, loader)
                && findAnnotatedMethods(ClassUtils.resolveClassName(className, loader)).stream()
                        .flatMap(method ->
                                Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, Recurring.class)))
                        .anyMatch(annotation ->
                                createMethodKey(className, annotation).equals(methodKey));
    }

    @FunctionalInterface
    private interface Reader<A> {
        void read(Method method, String where, A annotation);
    }

    private static <A extends Annotation> void scan(Class<?> type, Class<A> kind, Reader<A> reader) {
        MethodIntrospector.MetadataLookup<A> lookup =
                method -> AnnotatedElementUtils.findMergedAnnotation(method, kind);
        MethodIntrospector.selectMethods(type, lookup).forEach((method, annotation) -> {
            String where = "@" + kind.getSimpleName() + " " + type.getName() + "." + method.getName();
            try {
                reader.read(method, where, annotation);
            } catch (InvalidInputException | IllegalArgumentException e) {
                throw new InvalidInputException(where, String.valueOf(e.getMessage()));
            }
        });
    }

    private void handler(String where, JobMethod method, JobHandler on) {
        JobKind kind = JobKind.of(method.jobType()).requireWhole();
        String queue = on.queue().isEmpty() ? kind.queue() : Validation.name("queue", resolve(on.queue()));
        Map<String, Object> settings = given(Map.of("timeout", on.timeout()));
        if (on.maxAttempts() != 0) {
            settings.put("maxAttempts", on.maxAttempts());
        }
        List<String> events = Stream.of(on.events())
                .map(this::resolve)
                .map(Subscription::checkType)
                .toList();
        add(new Served(
                queue,
                where,
                method,
                new HandlerOptions(
                        on.concurrency(), QueueSettings.fromJson(Json.mapper().valueToTree(settings))),
                events));
    }

    private void recurring(String where, Class<?> beanClass, JobMethod method, Recurring on) {
        String name = Validation.name("name", resolve(on.name()));
        if (resolve(on.cron()).strip().equals(Scheduled.CRON_DISABLED)) {
            disabledQueues.add(name);
            return;
        }
        Map<String, Object> fields = given(Map.of(
                "queue",
                name,
                "cron",
                on.cron(),
                "every",
                on.every(),
                "after",
                on.after(),
                "zone",
                on.zone(),
                "startWithin",
                on.startWithin(),
                "expectSuccessWithin",
                on.expectSuccessWithin()));
        methodKeyByScheduleId.put(name, createMethodKey(beanClass.getName(), on));
        schedules.add(Schedule.fromJson(name, Json.mapper().valueToTree(fields))
                .overlap(on.overlap())
                .missed(on.missed()));
        add(new Served(
                name, where, method, HandlerOptions.DEFAULT.concurrency(JobMethod.DEFAULT_CONCURRENCY), List.of()));
    }

    private void add(Served queue) {
        Served other = served.putIfAbsent(queue.queue(), queue);
        if (other != null) {
            throw new InvalidInputException(
                    "",
                    "queue \"" + queue.queue() + "\" is also handled by " + other.where()
                            + "; a queue has one handler");
        }
    }

    /** The attributes that are set, with their placeholders filled in. */
    private Map<String, Object> given(Map<String, String> attributes) {
        Map<String, Object> fields = new HashMap<>();
        attributes.forEach((name, text) -> fields.put(name, resolve(text)));
        fields.values().removeIf(""::equals);
        return fields;
    }

    private String resolve(String text) {
        return environment.resolveRequiredPlaceholders(text);
    }
}
