import dev.sluice.embedded.PostgresServer;

/** Runs a temporary PostgreSQL from the programs in the given folder, and prints its URL. */
void main(String[] args) throws Exception {
    try (var server = new PostgresServer(Path.of(args[0]))) {
        IO.println(server.url());
        Thread.sleep(Duration.ofHours(1));
    }
}
