# From the repository's top folder: docker build -f deploy/Dockerfile -t arenad .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# This takes .git too, from which the binary learns its commit.
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /out/arenad ./cmd/arenad \
    && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/arenad /usr/local/bin/arenad
COPY --from=build --chown=65532:65532 /out/data /data
ENV ARENAD_DATA=/data ARENAD_LISTEN=0.0.0.0 ARENAD_LOG_FORMAT=json
USER 65532:65532
VOLUME /data
EXPOSE 2223 8080 27149/udp
ENTRYPOINT ["arenad"]
CMD ["serve"]
