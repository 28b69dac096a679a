FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/worthwalk \
    && /opt/worthwalk/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
# pyosmium's wheel needs Expat, which the slim image lacks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 worthwalk && install -d -o worthwalk /data /cache
COPY --from=build /opt/worthwalk /opt/worthwalk
COPY --chmod=755 deploy /opt/deploy
ENV PATH=/opt/worthwalk/bin:$PATH \
    WORTHWALK_HOME=/data \
    WORTHWALK_ENGINE_CACHE=/cache/engine \
    HF_HOME=/cache/huggingface \
    NUMBA_CACHE_DIR=/cache/numba
USER worthwalk
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["worthwalk"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
