package dev.sluice.client.wire;

import static dev.sluice.client.wire.LittleEndian.getInt;
import static dev.sluice.client.wire.LittleEndian.getLong;
import static java.lang.Long.rotateRight;

/** CityHash128 as of version 1.0.2, which ClickHouse froze as its frame checksum. Later versions differ. */
final class CityHash {
    private static final long K0 = 0xc3a5c85c97cb3127L;
    private static final long K1 = 0xb492b66fbe98f273L;
    private static final long K2 = 0x9ae16a3b2f90404fL;
    private static final long K3 = 0xc949d7c7509e6557L;

    record Hash(long low, long high) {}

    private CityHash() {}

    static Hash hash128(byte[] s, int at, int length) {
        if (length >= 16) return seeded(s, at + 16, length - 16, getLong(s, at) ^ K3, getLong(s, at + 8));
        if (length < 8) return seeded(s, at, length, K0, K1);
        return seeded(s, at, 0, getLong(s, at) ^ (length * K0), getLong(s, at + length - 8) ^ K1);
    }

    private static Hash seeded(byte[] s, int start, int length, long seedLow, long seedHigh) {
        if (length < 128) return murmur(s, start, length, seedLow, seedHigh);
        long x = seedLow;
        long y = seedHigh;
        long z = length * K1;
        var v = new Lane();
        var w = new Lane();
        v.first = rotateRight(y ^ K1, 49) * K1 + getLong(s, start);
        v.second = rotateRight(v.first, 42) * K1 + getLong(s, start + 8);
        w.first = rotateRight(y + z, 35) * K1 + x;
        w.second = rotateRight(x + getLong(s, start + 88), 53) * K1;

        int tail = length % 128;
        int end = start + length;
        for (int at = start; at < end - tail; at += 64) {
            long mixedX = (rotateRight(x + y + v.first + getLong(s, at + 16), 37) * K1) ^ w.second;
            y = (rotateRight(y + v.second + getLong(s, at + 48), 42) * K1) ^ v.first;
            x = rotateRight(z ^ w.first, 33);
            z = mixedX;
            v.absorb(s, at, v.second * K1, z + w.first);
            w.absorb(s, at + 32, x + w.second, y);
        }
        y += rotateRight(w.first, 37) * K0 + z;
        x += rotateRight(v.first + z, 49) * K0;
        for (int at = end - 32; at + 32 > end - tail; at -= 32) {
            y = rotateRight(y - x, 42) * K0 + v.second;
            w.first += getLong(s, at + 16);
            x = rotateRight(x, 49) * K0 + w.first;
            w.first += v.first;
            v.absorb(s, at, v.first, v.second);
        }
        x = mix(x, v.first);
        y = mix(y, w.first);
        return new Hash(mix(x + v.second, w.second) + y, mix(x + w.second, y + v.second));
    }

    private static Hash murmur(byte[] s, int start, int length, long seedLow, long seedHigh) {
        long a = seedLow;
        long b = seedHigh;
        long c;
        long d;
        if (length <= 16) {
            a = shiftMix(a * K1) * K1;
            c = b * K1 + upTo16(s, start, length);
            d = shiftMix(a + (length >= 8 ? getLong(s, start) : c));
        } else {
            c = mix(getLong(s, start + length - 8) + K1, a);
            d = mix(b + length, c + getLong(s, start + length - 16));
            a += d;
            for (int at = start; at < start + length - 16; at += 16) {
                a = (a ^ (shiftMix(getLong(s, at) * K1) * K1)) * K1;
                b ^= a;
                c = (c ^ (shiftMix(getLong(s, at + 8) * K1) * K1)) * K1;
                d ^= c;
            }
        }
        a = mix(a, c);
        b = mix(d, b);
        return new Hash(a ^ b, mix(b, a));
    }

    private static long upTo16(byte[] s, int at, int length) {
        if (length > 8) {
            long last = getLong(s, at + length - 8);
            return mix(getLong(s, at), rotateRight(last + length, length)) ^ last;
        }
        if (length >= 4) {
            long first = Integer.toUnsignedLong(getInt(s, at));
            return mix(length + (first << 3), Integer.toUnsignedLong(getInt(s, at + length - 4)));
        }
        if (length == 0) return K2;
        int y = (s[at] & 0xff) + ((s[at + length / 2] & 0xff) << 8);
        int z = length + ((s[at + length - 1] & 0xff) << 2);
        return shiftMix((y * K2) ^ (z * K3)) * K2;
    }

    private static long mix(long low, long high) {
        long multiplier = 0x9ddfea08eb382d69L;
        return shiftMix((high ^ shiftMix((low ^ high) * multiplier)) * multiplier) * multiplier;
    }

    private static long shiftMix(long value) {
        return value ^ (value >>> 47);
    }

    /** Sixteen bytes of state that take in 32 bytes at a time. */
    private static final class Lane {
        long first;
        long second;

        void absorb(byte[] s, int at, long seedA, long seedB) {
            long last = getLong(s, at + 24);
            long head = seedA + getLong(s, at);
            long sum = head + getLong(s, at + 8) + getLong(s, at + 16);
            first = sum + last;
            second = rotateRight(seedB + head + last, 21) + rotateRight(sum, 44) + head;
        }
    }
}
