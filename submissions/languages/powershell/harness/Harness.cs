// Runs a script once for the stdio style, or in a fresh runspace for each `run` line of the args style.
using System;
using System.Collections;
using System.IO;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Tenguess;

static class Harness
{
    static readonly Encoding Utf8 = new UTF8Encoding(false);
    public static readonly TextWriter Log = Writer(Console.OpenStandardError());

    public static int Run(string style)
    {
        Script script = Script.Load(Windows.EnterFolder());
        if (script == null) return 1;
        if (style == "args") return Serve(script);
        return script.Run(0, [], new StreamReader(Console.OpenStandardInput(), Utf8), Writer(Console.OpenStandardOutput()));
    }

    static int Serve(Script script)
    {
        var judge = new StreamReader(Descriptor(3, FileAccess.Read), Utf8);
        TextWriter answers = Writer(Descriptor(4, FileAccess.Write));
        string folder = Environment.CurrentDirectory;
        IDictionary variables = Environment.GetEnvironmentVariables();
        Script.WarmUp();
        while (judge.ReadLine()?.Split(' ') is string[] fields)
        {
            if (fields[0] == "tenguess") answers.Write("ready\n");
            if (fields[0] != "run") continue;
            var printed = new Printed();
            int code = script.Run(int.Parse(fields[1]), fields[2..], TextReader.Null, printed);
            answers.Write($"exit {code} {printed.Hex()}\n");
            // These belong to the process, so a new runspace would inherit them.
            Environment.CurrentDirectory = folder;
            Restore(variables);
        }
        return 0;
    }

    static void Restore(IDictionary variables)
    {
        foreach (string name in Environment.GetEnvironmentVariables().Keys)
            if (!variables.Contains(name)) Environment.SetEnvironmentVariable(name, null);
        foreach (DictionaryEntry variable in variables)
            Environment.SetEnvironmentVariable((string)variable.Key, (string)variable.Value);
    }

    static Stream Descriptor(int number, FileAccess access) => new FileStream(new SafeFileHandle(number, false), access, 0);

    static TextWriter Writer(Stream stream) => new StreamWriter(stream, Utf8) { AutoFlush = true };

    // The start of what a script printed, without leading white space.
    sealed class Printed : TextWriter
    {
        const int MostBytes = 256;
        readonly StringBuilder kept = new();

        public override Encoding Encoding => Utf8;

        public override void Write(char next)
        {
            if (kept.Length < MostBytes && (kept.Length > 0 || !char.IsWhiteSpace(next))) kept.Append(next);
        }

        public string Hex()
        {
            byte[] bytes = Utf8.GetBytes(kept.ToString());
            return Convert.ToHexString(bytes, 0, Math.Min(bytes.Length, MostBytes));
        }
    }
}
