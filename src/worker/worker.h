#ifndef NADIR_WORKER_WORKER_H
#define NADIR_WORKER_WORKER_H

/* The process that searches on one GPU, or on the CPU's threads. It exits when the supervisor
 * dismisses it, or after REPORT_FAILED. */
_Noreturn void worker_main(void);

#endif
