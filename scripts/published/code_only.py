"""Prints the report on some files' code alone. Their comments would be looked up in services besides the registries."""

import logging
import sys

from hearsay import Context, pipeline
from hearsay.job import read
from hearsay.library.repository import files_job
from hearsay.net.concurrency import wait_for

logging.basicConfig()
logging.getLogger("hearsay.code").setLevel(logging.INFO)  # the traceback of any crash
with Context.create(repo=".", timeout=1800) as context:
    context = context.with_settings(explains=True)
    job = files_job(sys.argv[1:], context)
    read(job, context)
    job.parts.clear()
    print(wait_for(pipeline.run(job, context)).to_json())
