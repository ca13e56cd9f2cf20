# Run scripts/release first; this image holds its archive.
FROM eclipse-temurin:25-jre

ADD target/release/sluice-*.tar.gz /opt/
# The first run writes the JVM's class cache, which the service's user could not.
RUN mv /opt/sluice-* /opt/sluice \
    && /opt/sluice/bin/sluice --help >/dev/null \
    && useradd --uid 10001 --home-dir /var/lib/sluice --no-create-home sluice \
    && install -d -o sluice -m 700 /var/lib/sluice

ENV PATH=/opt/sluice/bin:$PATH
USER 10001
WORKDIR /var/lib/sluice
VOLUME /var/lib/sluice
EXPOSE 8124 8125
ENTRYPOINT ["sluice"]
CMD ["run", "/etc/sluice/sluice.yaml"]
