# The image of a remote worker. From the checkout's root: docker build -f deploy/Dockerfile .

# Building the wheel also builds the site, which needs Node.js.
FROM node:22-bookworm-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
WORKDIR /source
COPY . .
RUN python3 -m venv /builder && /builder/bin/pip wheel --no-deps --wheel-dir /wheel .

FROM python:3.13-slim
COPY --from=build /wheel /wheel
COPY requirements/dev.txt /wheel/pins.txt
# With the extra, the same image can be the proxy.
RUN pip install --no-cache-dir --constraint /wheel/pins.txt "$(ls /wheel/*.whl)[remote]"
# It stays root inside the actor's sandbox, to listen on port 80 and write to the volume.
ENTRYPOINT ["tabloc"]
CMD ["worker", "/data", "--host", "0.0.0.0", "--port", "80"]
