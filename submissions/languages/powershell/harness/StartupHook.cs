// The way in. .NET calls this before PowerShell's own console, which never gets to start: the harness is the host.
using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Threading;

static class StartupHook
{
    const int StackBytes = 10 << 20; // What PowerShell gives a pipeline.

    public static void Initialize()
    {
        FixStringHashes();
        string style = Environment.GetEnvironmentVariable("TENGUESS_STYLE");
        Environment.SetEnvironmentVariable("DOTNET_STARTUP_HOOKS", null); // Or a job's process would be a harness too.
        EndWhenOutOfMemory();
        var harness = new Thread(() => Environment.Exit(Tenguess.Harness.Run(style)), StackBytes);
        harness.Start();
        harness.Join();
    }

    // .NET salts string hashes for each process, so the keys of @{} would come in another order on every run.
    // It has no setting for that, and the salt can be changed only now, before any table has been filled.
    static void FixStringHashes()
    {
        FieldInfo salt = typeof(string).Assembly.GetType("System.Marvin")
            ?.GetField("<DefaultSeed>k__BackingField", BindingFlags.NonPublic | BindingFlags.Static);
        if (salt?.FieldType != typeof(ulong)) return;
        salt.GetValue(null); // Its initialiser must not run after us.
        var setter = new DynamicMethod("SetSalt", null, null, true); // Reflection refuses a read-only field.
        ILGenerator code = setter.GetILGenerator();
        code.Emit(OpCodes.Ldc_I8, 0x54656E6775657373);
        code.Emit(OpCodes.Stsfld, salt);
        code.Emit(OpCodes.Ret);
        setter.CreateDelegate<Action>()();
    }

    // PowerShell would go on with the next statement, and the bot would get time_limit in place of memory_limit.
    static void EndWhenOutOfMemory()
    {
        var log = Console.OpenStandardError();
        byte[] message = "Out of memory.\n"u8.ToArray();
        AppDomain.CurrentDomain.FirstChanceException += (_, thrown) =>
        {
            if (thrown.Exception is not OutOfMemoryException) return;
            log.Write(message);
            Environment.Exit(1);
        };
    }
}
