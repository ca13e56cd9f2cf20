package dev.sluice.client.column;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/** {@code IPv4}, stored as a 32-bit number. Values are InetAddress; text is accepted too. */
public final class Ipv4Column extends IntegerColumn {
    Ipv4Column(String type) {
        super(type, 4, 0, 0xffff_ffffL);
    }

    @Override
    public InetAddress get(int row) {
        return IpAddresses.of(ByteBuffer.allocate(4).putInt((int) getLong(row)).array());
    }

    @Override
    void appendValue(Object value) {
        switch (value) {
            case String text -> appendLong(IpAddresses.parseV4(text));
            case Inet4Address address ->
                appendLong(Integer.toUnsignedLong(
                        ByteBuffer.wrap(address.getAddress()).getInt()));
            default -> throw wrongClass(value);
        }
    }
}
