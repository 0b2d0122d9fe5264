package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Fails the creation of a bean whose annotated method would never run: the bean did not exist at start-up, and its declared
 * type does not show the method.
 */
final class UnregisteredMethodCheck implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory beans;
    private final Map<String, Method> methodsByBeanName = new ConcurrentHashMap<>();
    private volatile @Nullable Set<String> registeredBeanNames;

    UnregisteredMethodCheck(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Checks the beans that have been created so far, and enables the check for later ones. */
    void setRegisteredBeanNames(Set<String> names) {
        registeredBeanNames = Set.copyOf(names);
        methodsByBeanName.forEach(this::requireRegistered);
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (beans.containsBeanDefinition(beanName)) {
            String name = ScopedProxyUtils.isScopedTarget(beanName)
                    ? ScopedProxyUtils.getOriginalBeanName(beanName)
                    : beanName;
            List<Method> methods = AnnotatedBeans.findAnnotatedMethods(bean.getClass());
            if (!methods.isEmpty()) {
                methodsByBeanName.put(name, methods.getFirst());
                requireRegistered(name, methods.getFirst());
            }
        }
        return bean;
    }

    private void requireRegistered(String beanName, Method method) {
        Set<String> registered = registeredBeanNames;
        if (registered != null && !registered.contains(beanName)) {
            throw new InvalidInputException(
                    method.getDeclaringClass().getName() + "." + method.getName(),
                    "would never run, because bean \"" + beanName + "\" is created after the handlers are registered"
                            + " and its declared type lacks the method; declare its @Bean method as returning "
                            + method.getDeclaringClass().getSimpleName());
        }
    }
}
