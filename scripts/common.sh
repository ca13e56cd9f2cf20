# Shared by ./sluice, ./check and bench/run, which set $root first.

. "$root/scripts/launch.sh"

find_jdk() {
  find_java javac
}

maven() {
  command -v mvn >/dev/null || fail "Maven is needed to build Sluice, and mvn is not on the PATH"
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS:-}" \
    mvn -B -ntp -f "$root/pom.xml" "$@"
}

is_stale() {
  [ ! -f "$1" ] || [ -n "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$1" -print -quit)" ]
}

# Builds a module's jar if it is missing or older than the source. Two builds at once would spoil each other's files.
build() {
  local module=$1 jar=$2 log="$root/target/build.log"
  is_stale "$jar" || return 0
  mkdir -p "$root/target"
  (
    if command -v flock >/dev/null; then flock 9; fi
    is_stale "$jar" || exit 0
    echo "Building $module..." >&2
    maven -q -pl "$module" -am -Dmaven.test.skip package </dev/null >"$log" 2>&1 9>&- || {
      tail -n 30 "$log" >&2
      fail "the build failed; its log is $log"
    }
    touch "$jar"
  ) 9>"$root/target/build.lock"
}
