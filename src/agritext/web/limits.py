"""What the service takes at most. The limits on single texts are those of the commands."""

MEGABYTE = 1024**2

BODY_BYTES = 10 * MEGABYTE
UPLOAD_BYTES = 200 * MEGABYTE
SECONDS_WITHOUT_BYTES = 60
TEXTS = 10_000
TOP = 20

QUESTION_REQUESTS = 256
SLOW_REQUESTS = 64  # for titles; and as many for summaries and newly trained models

UNFINISHED_JOBS, RUNNING_JOBS, FINISHED_JOBS = 8, 2, 100
RESULT_SECONDS = 2 * 3600
SHUTDOWN_SECONDS = 300
