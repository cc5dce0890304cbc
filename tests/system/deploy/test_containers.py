"""The Dockerfile and the compose file, through their validators. No container is run."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from judge.settings import PREFIX, Settings
from tests.system.deploy.shipped import DEPLOY, attempt, shipped

SECRETS = {"POSTGRES_PASSWORD": "one", "REDIS_PASSWORD": "two"}


def compose(secrets, changes):
    """With the example's .env, so that a developer's own is not read."""
    files = ["--project-directory", DEPLOY / "docker", "--env-file", DEPLOY / "docker/env.example", "--file", "-"]
    text = shipped("docker/compose.yaml", changes)
    return attempt("docker-compose", *files, "config", input=text, env={"PATH": os.environ["PATH"], **secrets})


def test_compose_accepts_the_file_and_only_the_worker_is_relaxed():
    done = compose(SECRETS, {})
    assert done.returncode == 0, done.stderr
    services = yaml.safe_load(done.stdout)["services"]
    assert set(services) == {"site", "worker", "postgres", "redis", "proxy"}
    for name, service in services.items():
        assert not {"privileged", "cap_add", "devices", "network_mode", "pid", "ipc", "userns_mode"} & set(service)
        assert "no-new-privileges:true" in service["security_opt"]
        assert (len(service["security_opt"]) > 1) == (name == "worker")
        assert ("ports" in service) == (name == "proxy")
    for name in ("site", "worker"):
        assert (services[name]["cap_drop"], services[name]["read_only"]) == (["ALL"], True)
        assert set(services[name]["environment"]) <= {PREFIX + field.upper() for field in Settings.model_fields}

    site, proxy = (services[name]["networks"]["front"]["ipv4_address"] for name in ("site", "proxy"))
    assert services["site"]["environment"]["TENGUESS_TRUSTED_PROXIES"] == proxy
    assert f"server {site}:8000;" in shipped("docker/nginx.conf", {})


@pytest.mark.parametrize("missing", SECRETS)
def test_a_missing_secret_stops_the_start(missing):
    done = compose({name: value for name, value in SECRETS.items() if name != missing}, {})
    assert done.returncode != 0
    assert f"set {missing} in .env" in done.stderr


def test_compose_refuses_a_broken_file():
    done = compose(SECRETS, {"stop_grace_period": "stop_grace"})
    assert done.returncode != 0
    assert "stop_grace" in done.stderr


@pytest.mark.parametrize(("changes", "rules"), [({}, []), ({"USER 10001:10001": "USER root"}, ["DL3002"])])
def test_hadolint_on_the_dockerfile(changes, rules):
    done = attempt(Path(sys.executable).with_name("hadolint"), "-", input=shipped("docker/Dockerfile", changes))
    assert (done.returncode, re.findall(r"DL3002", done.stdout)) == (len(rules), rules), done.stdout
