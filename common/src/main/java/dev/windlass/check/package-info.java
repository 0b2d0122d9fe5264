/** What is wrong and how to fix it, written once for the doctor, the alerts and the dashboard. */
@NullMarked
package dev.windlass.check;

import org.jspecify.annotations.NullMarked;
