# One image for the site and the worker. From the top of the repository:
#   docker build --file deploy/docker/Dockerfile --tag tenguess .
FROM debian:12-slim

# function, all, or a list such as python,java. PowerShell is not in Debian, and is left out.
ARG LANGUAGES=function

SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /opt/tenguess/app
COPY . .
# The steps of deploy/install, but for the AppArmor profile, which is the host's affair.
# hadolint ignore=SC1091
RUN . deploy/setup.sh \
    && chmod -R a+rX . \
    && install_basics \
    && install_languages "$LANGUAGES" \
    && PIP_NO_CACHE_DIR=1 install_tenguess \
    && .venv/bin/python -m compileall -q judge workers \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /var/lib/tenguess --no-create-home --shell /usr/sbin/nologin tenguess \
    && install --directory --owner tenguess --group tenguess --mode 0700 /var/lib/tenguess

ENV PATH=/opt/tenguess/app/.venv/bin:$PATH \
    TENGUESS_DATA=/var/lib/tenguess \
    TENGUESS_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/tenguess
EXPOSE 8000
ENTRYPOINT ["tenguess"]
CMD ["serve"]
