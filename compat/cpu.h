/* The CPUs that the operating system offers. */
#ifndef NADIR_COMPAT_CPU_H
#define NADIR_COMPAT_CPU_H

/* How many CPUs this process may run on, which taskset and containers can narrow. */
unsigned cpu_count_allowed(void);

#endif
