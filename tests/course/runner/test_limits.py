import subprocess
import sys

import psutil
import pytest

from textcat_exercises.course.runner import limits

WORKING = """
from concurrent.futures import ThreadPoolExecutor
def work():
    print(flush=True)
    {}
ThreadPoolExecutor(2).submit(work).result()
"""


@pytest.mark.skipif(not limits.STATUS_IS_TRUE, reason="only Linux tells who is asleep")
@pytest.mark.parametrize(("work", "is_running"), [("while True: pass", True), ("input()", False)])
def test_a_pools_thread_that_wants_the_processor_is_not_asleep(work, is_running):
    command = [sys.executable, "-c", WORKING.format(work)]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            psutil.wait_procs([process], timeout=0.3)
            assert limits._has_running_thread(process) == is_running
        finally:
            process.kill()
