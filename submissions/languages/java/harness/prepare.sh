# Compiles Build and the harness, and archives the compiler's own classes as the JVM holds them once they are loaded and
# verified (class data sharing). The argument is the JDK's folder.
set -e
"$1/bin/java" @compile.options -m jdk.compiler/com.sun.tools.javac.Main -proc:none -d build Build.java Prepare.java
"$1/bin/java" @compile.options -XX:DumpLoadedClassList=loaded -cp build Prepare
# Without our classes, the archive is not tied to the place and the time of their files.
mkdir empty
"$1/bin/java" @compile.options -Xshare:dump -XX:SharedClassListFile=loaded -XX:SharedArchiveFile=compiler.jsa -cp empty
tar -cf classes.tar build harness
