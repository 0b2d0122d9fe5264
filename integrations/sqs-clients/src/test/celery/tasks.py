"""A Celery application whose one task retries once, and then writes its result to a file."""
import os
from pathlib import Path

from celery import Celery

app = Celery("tasks", broker=f"sqs://windlass:{os.environ['SQS_SECRET']}@{os.environ['SQS_ADDRESS']}")
app.conf.broker_transport_options = {"region": "us-east-1", "is_secure": False}


@app.task(bind=True)
def add(self, first, second):
    if self.request.retries == 0:
        raise self.retry(countdown=1)
    Path(os.environ["RESULT_FILE"]).write_text(f"{first + second} after {self.request.retries} retry")
