package dev.sluice.client;

/** A user and their secret, as the handshake carries them. */
record Login(String user, String secret) {
    /** The user name that tells the server to read the secret as a token. */
    private static final String JWT_USER = " JWT AUTHENTICATION ";

    static Login withJwt(String token) {
        return new Login(JWT_USER, token);
    }

    @Override
    public String toString() {
        return user;
    }
}
