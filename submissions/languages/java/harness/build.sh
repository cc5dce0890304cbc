# Runs Build.java, from what prepare.sh left if that is here. The arguments are the JDK's folder, and then Build's own.
java=$1/bin/java
shift
if [ -e classes.tar ] && tar -xf classes.tar; then
    # A JVM that cannot use the archive does without it, and must not say so among the bot's errors.
    exec "$java" @compile.options -XX:SharedArchiveFile=compiler.jsa -Xlog:disable -cp build Build "$@"
fi
exec "$java" @compile.options Build.java "$@"
