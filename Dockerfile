FROM python:3.11-slim

# The image is read-only to its user, so compiled kernels are cached in that user's home.
ENV PYTHONUNBUFFERED=1 CTC_DATA_DIR=/data NUMBA_CACHE_DIR=/home/ctc/numba
RUN useradd --create-home --uid 10001 ctc && install -d -o ctc -g ctc /data
# There is no compiler here, so a dependency without a wheel should fail by name.
RUN --mount=target=/source,rw \
    pip install --no-cache-dir --only-binary :all: --constraint /source/constraints.txt "/source[grib,remote]"

USER ctc
WORKDIR /home/ctc
# A missing system library must fail the build, and not the first job that needs it.
RUN python -m ctc_cli.installation
RUN python -c "from ctc_engine.workflows.warm import warm_up; warm_up()"

# ctc refuses this address until `ctc keys create` has made a key.
ENV CTC_HOST=0.0.0.0
EXPOSE 8000
VOLUME /data
CMD ["ctc", "serve"]
