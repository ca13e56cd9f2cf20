## Sluice's configuration. Check it with `sluice run --check`, and start it with `sluice run`.
## A line that begins with one # is an option that is switched off.
## In any value, ${NAME} is an environment variable, and ${file:PATH} is the content of a file.

## Without this key Sluice uses SLUICE_URL, or else an embedded ClickHouse in the state folder.
# clickhouse: clickhouse://app:${CH_PASSWORD}@ch1:9000,ch2:9000/analytics

## It holds the queued messages, so keep it on a local disk that lasts.
# state: sluice-data

## Where messages come in. Any address but a loopback one needs a token.
# gateway:
#   listen: 127.0.0.1:8124
#   token: ${SLUICE_TOKEN}

## The status page, /metrics, /health and /ready. They ask for no login.
# admin:
#   listen: 127.0.0.1:8125

## Senders get status 503 while the queue holds this much.
# queue:
#   limit: 10GiB

pipelines:
  ## Without kafka, it takes JSON Lines by POST /pipelines/@NAME@.
  '@NAME@':
    table: '@TABLE@'

    # kafka:
    #   servers: kafka:9092
    #   topics: [events]

    ## For Avro from Kafka.
    # schema-registry: http://registry:8081

    ## One insert takes whichever of these comes first.
    # batch: { rows: 500000, bytes: 64MiB, wait: 1s }

    ## A field fills the column of its name. List only the columns that need something else.
    # columns:
    #   id: payload.id
    #   day: { format: dd/MM/yyyy }
    #   created_at: { field: ts, unit: milliseconds }

    ## With reject, a field without a column makes its message a dead letter.
    # unknown-fields: ignore
