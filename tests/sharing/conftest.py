import os
from dataclasses import dataclass

import pytest
from support.guides import blocks, run_script
from support.projects import Project

BUCKETS = ("team-data", "team-raw")  # as docs/sharing.md names them


@dataclass
class Team:
    """A built project and an S3 server."""

    author: Project
    s3: object

    def follow(self, section, project=None):
        return run_script(project or self.author, blocks("sharing.md")[section])

    def clone(self, name="clone"):
        path = self.author.path.with_name(name)
        self.author.run("git", "clone", "--quiet", ".", path)
        return Project(path, dict(self.author.environment))

    def stored(self, bucket):
        pages = self.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket)
        keys = [entry["Key"] for page in pages for entry in page.get("Contents", ())]
        return [self.s3.get_object(Bucket=bucket, Key=key)["Body"].read() for key in keys]


@pytest.fixture
def team(project, monkeypatch, tmp_path):
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    (no_settings := tmp_path / "aws").touch()
    settings = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": str(no_settings),
        "AWS_SHARED_CREDENTIALS_FILE": str(no_settings),
        "AWS_EC2_METADATA_DISABLED": "true",
        "DVC_SITE_CACHE_DIR": str(tmp_path / "site-cache"),
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    s3 = boto3.Session().client("s3", endpoint_url=endpoint)
    for bucket in BUCKETS:
        s3.create_bucket(Bucket=bucket)
    yield Team(project, s3)
    for bucket in BUCKETS:  # moto keeps buckets for the life of the process
        boto3.Session().resource("s3", endpoint_url=endpoint).Bucket(bucket).objects.all().delete()
    server.stop()
