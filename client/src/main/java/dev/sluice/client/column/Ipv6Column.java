package dev.sluice.client.column;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Arrays;

/** {@code IPv6}, in network order. Values are InetAddress; text is accepted too, and IPv4 is mapped. */
public final class Ipv6Column extends FixedWidthColumn {
    Ipv6Column(String type) {
        super(type, 16);
    }

    @Override
    public InetAddress get(int row) {
        return IpAddresses.of(Arrays.copyOfRange(data, offset(row), offset(row) + width));
    }

    /** The address in its short form: the first longest run of zero groups becomes two colons. */
    String text(int row) {
        InetAddress address = get(row);
        if (address instanceof Inet4Address) return "::ffff:" + address.getHostAddress();
        String groups = ":" + address.getHostAddress() + ":";
        for (int zeros = 8; zeros >= 2; zeros--) {
            String run = ":0".repeat(zeros) + ":";
            if (groups.contains(run)) return groups.replaceFirst(run, "::").replaceAll("^:(?!:)|(?<!:):$", "");
        }
        return address.getHostAddress();
    }

    @Override
    void appendValue(Object value) {
        byte[] address = switch (value) {
            case String text -> IpAddresses.parse(text).getAddress();
            case InetAddress given -> given.getAddress();
            default -> throw wrongClass(value);
        };
        appendZero();
        int end = size() * width;
        System.arraycopy(address, 0, data, end - address.length, address.length);
        if (address.length == 4) Arrays.fill(data, end - 6, end - 4, (byte) 0xff);
    }
}
