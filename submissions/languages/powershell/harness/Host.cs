// A script's console. Output and Write-Host go to its standard output; warnings and the like go to the log.
using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Globalization;
using System.IO;
using System.Management.Automation;
using System.Management.Automation.Host;
using System.Management.Automation.Internal;
using System.Security;

namespace Tenguess;

sealed class Host(TextReader input, TextWriter output) : PSHost
{
    public static Host Current;
    readonly Screen screen = new(input) { Output = output };

    public int? ExitCode { get; private set; }

    // After a real [Environment]::Exit, no `finally` block would get to print.
    public void End(int code)
    {
        ExitCode ??= code;
        Console.SetOut(screen.Output = TextWriter.Null);
    }

    public override void SetShouldExit(int code) => ExitCode = code;
    public override PSHostUserInterface UI => screen;
    public override string Name => "Tenguess";
    public override Version Version => PSVersionInfo.PSVersion;
    public override Guid InstanceId { get; } = Guid.NewGuid();
    public override CultureInfo CurrentCulture => CultureInfo.InvariantCulture;
    public override CultureInfo CurrentUICulture => CultureInfo.InvariantCulture;
    public override void EnterNestedPrompt() => throw Unanswered();
    public override void ExitNestedPrompt() { }
    public override void NotifyBeginApplication() { }
    public override void NotifyEndApplication() { }

    // Tables come with colours, which a console takes out when its output is not a terminal.
    static string Plain(string text) => new StringDecorated(text ?? "").ToString(OutputRendering.PlainText);

    static Exception Unanswered() => new PSInvalidOperationException("The script asked a question, which nobody is there to answer.");

    sealed class Screen(TextReader input) : PSHostUserInterface
    {
        public TextWriter Output;

        public override PSHostRawUserInterface RawUI => null;
        public override string ReadLine() => input.ReadLine();
        public override void Write(string text) => Output.Write(Plain(text));
        public override void Write(ConsoleColor foreground, ConsoleColor background, string text) => Output.Write(Plain(text));
        public override void WriteLine(string text) => Output.WriteLine(Plain(text));
        public override void WriteErrorLine(string text) => Harness.Log.WriteLine(text);
        public override void WriteWarningLine(string text) => Harness.Log.WriteLine($"WARNING: {text}");
        public override void WriteVerboseLine(string text) => Harness.Log.WriteLine($"VERBOSE: {text}");
        public override void WriteDebugLine(string text) => Harness.Log.WriteLine($"DEBUG: {text}");
        public override void WriteProgress(long source, ProgressRecord record) { }

        // Read-Host with a prompt, and mandatory parameters that got no argument.
        public override Dictionary<string, PSObject> Prompt(string caption, string message, Collection<FieldDescription> fields)
        {
            var answers = new Dictionary<string, PSObject>();
            foreach (FieldDescription field in fields) answers[field.Name] = ReadLine() ?? throw Unanswered();
            return answers;
        }

        public override SecureString ReadLineAsSecureString() => throw Unanswered();
        public override int PromptForChoice(string caption, string message, Collection<ChoiceDescription> choices, int preset) => throw Unanswered();
        public override PSCredential PromptForCredential(string caption, string message, string user, string target) => throw Unanswered();
        public override PSCredential PromptForCredential(string caption, string message, string user, string target, PSCredentialTypes types, PSCredentialUIOptions options) => throw Unanswered();
    }
}
