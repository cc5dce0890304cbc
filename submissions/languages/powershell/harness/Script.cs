// The entrant's script, run as `powershell -File bot.ps1 ARGUMENTS` would run it.
using System;
using System.IO;
using System.Linq;
using System.Management.Automation;
using System.Management.Automation.Language;
using System.Management.Automation.Runspaces;
using System.Reflection;

namespace Tenguess;

sealed class Script(string path, string[] lines, ScriptBlockAst tree)
{
    const int LongestQuote = 100;
    static readonly InitialSessionState Session = Windows.Session();
    readonly bool hasClasses = tree.Find(node => node is TypeDefinitionAst, true) != null;

    // Reads bot.ps1 in the folder `source`, to run it in this one. Null, with the reason in the log, if it does not parse.
    public static Script Load(string source)
    {
        string path = Path.GetFullPath("bot.ps1"), text = File.ReadAllText(Path.Combine(source, "bot.ps1"));
        Standins.Register();
        ScriptBlockAst tree = Parser.ParseInput(text, path, out _, out ParseError[] errors);
        var script = new Script(path, text.Split('\n'), tree);
        foreach (ParseError error in errors.Take(5))
            script.Report("ParserError", error.Message, error.Extent.StartLineNumber, error.Extent.StartColumnNumber);
        File.WriteAllText(path, Standins.Apply(tree, text));
        return errors.Length == 0 ? script : null;
    }

    // The first use of the engine takes as long as many moves. Loading pays for it, and not the first case.
    public static void WarmUp()
    {
        using PowerShell shell = PowerShell.Create(Session);
        shell.AddScript("gc wordlist.txt -First 1|%{'a b'-split' '}|?{$_-match'a'}|group|sort Count|select -First 1|Out-String").Invoke();
    }

    // Returns the exit code.
    public int Run(int seed, string[] arguments, TextReader input, TextWriter output)
    {
        // PowerShell keeps what it compiled from the same text, and with it the static members of classes.
        if (hasClasses)
            typeof(ScriptBlock).GetMethod("ClearScriptBlockCache", BindingFlags.NonPublic | BindingFlags.Static).Invoke(null, null);
        Console.SetIn(input);
        Console.SetOut(output);
        Console.SetError(Harness.Log);
        var host = Host.Current = new Host(input, output);
        using Runspace runspace = RunspaceFactory.CreateRunspace(host, Session);
        runspace.ThreadOptions = PSThreadOptions.UseCurrentThread;
        runspace.Open();
        Standins.Prepare(runspace, seed, input);

        using PowerShell shell = PowerShell.Create(runspace);
        Drain(shell.Streams.Error, Report);
        // The host has already shown these.
        Drain(shell.Streams.Information);
        Drain(shell.Streams.Warning);
        Drain(shell.Streams.Verbose);
        Drain(shell.Streams.Debug);
        Drain(shell.Streams.Progress);
        if (tree.ProcessBlock != null) shell.AddScript(Standins.Input);
        shell.Commands.AddCommand(new Command(path, isScript: false, useLocalScope: false));
        // As strings: on a PowerShell command line, 1D would be a decimal and 2L a long.
        foreach (string argument in arguments) shell.AddArgument(argument);
        try
        {
            shell.AddCommand("Out-Default").Invoke();
        }
        catch (Exception error)
        {
            if (host.ExitCode is int code) return code;
            Report((error as IContainsErrorRecord)?.ErrorRecord ?? new ErrorRecord(error, "", default, null));
            return 1;
        }
        return host.ExitCode ?? runspace.SessionStateProxy.GetVariable("LASTEXITCODE") as int? ?? 0;
    }

    // PowerShell would keep every record until the script ends.
    static void Drain<T>(PSDataCollection<T> stream, Action<T> use = null) =>
        stream.DataAdded += (_, _) =>
        {
            foreach (T record in stream.ReadAll()) use?.Invoke(record);
        };

    void Report(ErrorRecord error)
    {
        InvocationInfo place = error.InvocationInfo;
        string kind = error.CategoryInfo.Reason is { Length: > 0 } reason ? reason : "Error";
        Report(kind, error.ToString(), place?.ScriptName == path ? place.ScriptLineNumber : 0, place?.OffsetInLine ?? 0);
    }

    void Report(string kind, string message, int line, int column)
    {
        Harness.Log.WriteLine($"{kind}: {message}");
        if (line < 1 || line > lines.Length) return;
        // A golfed script is one long line, so the quote starts at the error.
        string rest = lines[line - 1][Math.Clamp(column - 1, 0, lines[line - 1].Length)..];
        Harness.Log.WriteLine($"    at bot.ps1:{line}:{column}  {rest[..Math.Min(rest.Length, LongestQuote)]}");
    }
}
