# Shared by ./sluice and the archive's bin/sluice.

fail() {
  echo "sluice: $*" >&2
  exit 1
}

is_java_25() {
  [ -x "$1/bin/$2" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

# Sets JAVA_HOME to a Java that has the program $1. The java on the PATH is often an older one.
find_java() {
  local on_path="" home
  if command -v java >/dev/null; then on_path=$(dirname "$(dirname "$(readlink -f "$(command -v java)")")"); fi
  for home in "${SLUICE_JAVA_HOME:-}" "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_java_25 "$home" "$1"; then
      export JAVA_HOME=$home
      return
    fi
  done
  fail "JDK 25 or later is needed, and none was found; install one, or set JAVA_HOME to it"
}

# Runs the jar $1 with the other arguments, in place of this shell.
launch() {
  local jar=$1
  shift
  # Without a UTF-8 locale, Java garbles arguments and file names that are not ASCII.
  case "${LC_ALL:-${LC_CTYPE:-${LANG:-C}}}" in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  local terminal=false
  if [ -t 2 ]; then terminal=true; fi

  # The JVM's own exit for this has the status 3, which would mean done.
  local out_of_memory='echo sluice: out of memory, so raise the heap, as with SLUICE_JAVA_OPTS=-Xmx2g >&2; kill -9 %p'

  # Column buffers are large and live long, so they skip the young generation, which can then be small. The thresholds keep
  # code that runs only at the start from the optimizing compiler.
  local java=("$JAVA_HOME/bin/java" -Xmx512m -Xmn32m -XX:+UseSerialGC -XX:PretenureSizeThreshold=512k -XX:OnOutOfMemoryError="$out_of_memory"
    -XX:Tier4InvocationThreshold=30000 -XX:Tier4CompileThreshold=100000
    -Xlog:disable --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -cp "$jar")

  # The JVM runs without the cache if it is missing or does not fit.
  local cache="${jar%.jar}.aot"
  if [ "$jar" -nt "$cache" ] && [ -w "$(dirname "$jar")" ]; then
    "${java[@]}" -XX:AOTCacheOutput="$cache.$$" dev.sluice.app.Rehearsal </dev/null >/dev/null 2>&1 || : >"$cache.$$"
    mv -f "$cache.$$" "$cache"
  fi

  # shellcheck disable=SC2086
  exec "${java[@]}" -XX:AOTCache="$cache" -Dsluice.terminal=$terminal ${SLUICE_JAVA_OPTS:-} dev.sluice.app.Sluice "$@"
}
