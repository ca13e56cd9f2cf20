// Inserts into a table and queries it with the official client's defaults. Arguments: URL, password, table.
const { createClient } = require('@clickhouse/client')

async function main([url, password, table]) {
  const client = createClient({ url, password })
  if (!(await client.ping()).success) throw new Error('no answer to the ping')
  await client.insert({ table, values: [[1, 'é "\n', '12.34', '2025-03-01 10:00:00.123', ['a'], null, 3]] })
  await client.insert({ table, values: [{ id: 2, amount: 0.1, maybe: 5 }, { id: '3', other: 1 }], format: 'JSONEachRow' })
  const many = Array.from({ length: 2000 }, (_, i) => [10 + i, `row ${i}`])
  await client.insert({ table, values: many, columns: ['id', 'text'] })
  const refusal = await client.insert({ table: 'missing', values: [[1]] }).catch((error) => error)
  console.log(refusal.type, await (await client.query({ query: 'SELECT 6 * 7 AS n', format: 'JSONEachRow' })).json())
  await client.close()
}

main(process.argv.slice(2))
