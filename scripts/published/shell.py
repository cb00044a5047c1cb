import subprocess


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
