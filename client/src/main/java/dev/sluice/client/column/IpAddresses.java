package dev.sluice.client.column;

import dev.sluice.client.sql.Sql;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** Addresses from text and bytes. Nothing here asks a name server. */
final class IpAddresses {
    private static final Pattern V6_CHARACTERS = Pattern.compile("[0-9a-fA-F:.]{2,45}");

    private IpAddresses() {}

    /** Takes four decimal parts only: the JDK would also read "1.2", as 1.0.0.2. */
    static long parseV4(String text) {
        long address = 0;
        int at = 0;
        for (int part = 0; part < 4; part++) {
            if (part > 0 && (at == text.length() || text.charAt(at++) != '.')) throw invalid(text);
            int start = at;
            int value = 0;
            for (; at < text.length() && at - start < 3 && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
                value = value * 10 + text.charAt(at) - '0';
            }
            if (at == start || value > 255) throw invalid(text);
            address = address << 8 | value;
        }
        if (at < text.length()) throw invalid(text);
        return address;
    }

    @SuppressWarnings("AddressSelection") // A literal has one address.
    static InetAddress parse(String text) {
        if (text.indexOf(':') < 0)
            return of(ByteBuffer.allocate(4).putInt((int) parseV4(text)).array());
        if (!V6_CHARACTERS.matcher(text).matches()) throw invalid(text);
        try {
            return InetAddress.getByName("[" + text + "]"); // The brackets rule out a look-up.
        } catch (UnknownHostException e) {
            throw invalid(text);
        }
    }

    static InetAddress of(byte[] address) {
        try {
            return InetAddress.getByAddress(address);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static IllegalArgumentException invalid(String text) {
        return new IllegalArgumentException(Sql.string(text) + " is not an address of this kind");
    }
}
