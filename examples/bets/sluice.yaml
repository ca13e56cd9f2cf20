gateway:
  listen: 127.0.0.1:0 # a free port
pipelines:
  bets:
    table: bets_raw
    batch: { wait: 100ms }
rollups:
  daily_turnover:
    source: bets_raw
    keys:
      player_id: player_id
      day: toDate(created_at)
    measures:
      bets: count()
      turnover: sum(amount)
      largest: max(amount)
    postgres:
      url: ${SLUICE_POSTGRES_URL}
      every: 1s
