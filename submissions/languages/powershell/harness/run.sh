# run.sh PWSH STYLE HEAP_MIB
# .NET calls a startup hook before PowerShell's own console starts. It wants a full path, and sizes in hexadecimal.
export DOTNET_STARTUP_HOOKS="$PWD/program" TENGUESS_STYLE="$2"
DOTNET_GCHeapHardLimit=$(printf %x $(($3 * 1024 * 1024)))
export DOTNET_GCHeapHardLimit
exec "$1"
