from core.jobs import use_one_blas_thread

use_one_blas_thread()  # as in the program
