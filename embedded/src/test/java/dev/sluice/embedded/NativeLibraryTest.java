package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script stands in for npm, and hands out a tiny package. */
class NativeLibraryTest {
    private final ByteArrayOutputStream progress = new ByteArrayOutputStream();

    @TempDir
    Path dir;

    private Path cache;
    private String checksum;
    private String npm;

    @BeforeEach
    void makePackage() throws Exception {
        cache = dir.resolve("cache");
        Files.writeString(Files.createDirectory(dir.resolve("package")).resolve("libchdb.so"), "library");
        var tar = new ProcessBuilder("tar", "-czf", "package.tgz", "package").directory(dir.toFile());
        assertThat(tar.start().waitFor()).isZero();
        checksum = NativeLibrary.checksumOf(dir.resolve("package.tgz"));
        npm = script("npm", "echo call >> ../../calls; cp ../../package.tgz chdb-lib-linux-x64-gnu-${2##*@}.tgz");
    }

    @Test
    void manyThreadsFetchOnce() throws Exception {
        Callable<Path> fetch = () -> library(npm, "tar", checksum).fetchOnce();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var result : threads.invokeAll(Collections.nCopies(4, fetch))) {
                assertThat(result.get()).hasContent("library");
            }
        }
        assertThat(dir.resolve("calls")).hasContent("call");
        assertThat(progress.toString(UTF_8)).containsOnlyOnce("Fetching ClickHouse");
    }

    @Test
    void aFetchThatBrokeOffLeavesNothingInTheWay() throws IOException {
        String dyingTar = script("tar", "mkdir package; echo half > package/libchdb.so; kill -9 $$");
        assertThatThrownBy(library(npm, dyingTar, checksum)::fetchOnce).hasMessageContaining("status 137");
        Path leftover = Files.createDirectories(cache.resolve("fetch-killed/package"));

        assertThat(library(npm, "tar", checksum).fetchOnce()).hasContent("library");
        assertThat(leftover.getParent()).doesNotExist();
    }

    @Test
    void aWrongChecksumIsRefused() {
        assertThatThrownBy(library(npm, "tar", "sha512-other")::fetchOnce)
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("Refusing", checksum, "sha512-other");
        assertThat(cache.toFile().list()).containsExactly("lock");
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThatThrownBy(library("no-npm", "tar", checksum)::fetchOnce).hasMessageContaining("needs no-npm on");
        assertThatThrownBy(library(npm, "no-tar", checksum)::fetchOnce).hasMessageContaining("needs no-tar on");
    }

    @Test
    void npmsOwnErrorIsPassedOnInOneLine() throws IOException {
        String offline = script("offline", "echo code ENOTFOUND >&2; echo no network >&2; exit 1");
        assertThatThrownBy(library(offline, "tar", checksum)::fetchOnce)
                .hasMessageEndingWith("status 1: code ENOTFOUND; no network");
    }

    @ParameterizedTest
    @CsvSource({"/xdg,/xdg/sluice", "'',/home/u/.cache/sluice", "relative,/home/u/.cache/sluice"})
    void theCacheFollowsXdg(String configured, String expected) {
        assertThat(NativeLibrary.cacheFolder(Map.of("XDG_CACHE_HOME", configured, "HOME", "/home/u")))
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({"Linux,aarch64", "Mac OS X,x86_64", "Windows 11,amd64"})
    void otherPlatformsAreToldToUseAServer(String system, String architecture) {
        assertThatThrownBy(() -> NativeLibrary.checkPlatform(system, architecture))
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("Linux x64 only", system, "ClickHouse server by its URL");
    }

    private NativeLibrary library(String npmProgram, String tarProgram, String expectedChecksum) {
        return new NativeLibrary(
                cache, npmProgram, tarProgram, expectedChecksum, new PrintStream(progress, true, UTF_8));
    }

    private String script(String name, String body) throws IOException {
        Path file = Files.writeString(dir.resolve(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
