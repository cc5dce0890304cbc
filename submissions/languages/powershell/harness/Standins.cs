// What takes the place of the parts of .NET and PowerShell that would end the harness, block it, or differ between runs.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Management.Automation;
using System.Management.Automation.Language;
using System.Management.Automation.Runspaces;
using System.Reflection;

namespace Tenguess;

public static class Standins
{
    // PowerShell's own $input waits for the end of the input, which in the stdio style never comes.
    internal const string Input = "$" + InputName;
    const string InputName = "__in_"; // As long as `input`, so that errors keep their columns.

    internal static void Register()
    {
        // Only the built-in table comes before .NET's own names. The public one could not replace System.Random.
        var names = typeof(PSObject).Assembly.GetType("System.Management.Automation.TypeAccelerators")
            ?.GetField("builtinTypeAccelerators", BindingFlags.NonPublic | BindingFlags.Static)
            ?.GetValue(null) as IDictionary<string, Type>;
        if (names == null) throw new NotSupportedException("This version of PowerShell has no table of type names.");
        names["Random"] = names["System.Random"] = typeof(SeededRandom);
        names["__Standins_"] = typeof(Standins);
    }

    // The script's text with stand-ins for $input and [Environment]::Exit. Everything keeps its position.
    internal static string Apply(ScriptBlockAst tree, string text)
    {
        char[] changed = text.ToCharArray();
        void Put(Ast node, string standin) => standin.PadRight(node.Extent.Text.Length).CopyTo(changed.AsSpan(node.Extent.StartOffset));

        foreach (var call in tree.FindAll(_ => true, true).OfType<InvokeMemberExpressionAst>())
            if (call.Expression is TypeExpressionAst type && Is(call.Member.Extent.Text, "Exit")
                && type.TypeName.GetReflectionType() == typeof(Environment))
                Put(type, $"[{"__Standins_".PadRight(type.Extent.Text.Length - 2)}]");
        // A function or a process block has an $input of its own.
        if (tree.ProcessBlock == null && !AssignsInput(tree))
            foreach (var variable in tree.FindAll(_ => true, false).OfType<VariableExpressionAst>())
                if (Is(variable.Extent.Text, "$input")) Put(variable, Input);
        return new string(changed);
    }

    static bool AssignsInput(ScriptBlockAst tree) =>
        tree.Find(node => node is AssignmentStatementAst set && Is(set.Left.Extent.Text, "$input"), false) != null;

    static bool Is(string text, string name) => text.Equals(name, StringComparison.OrdinalIgnoreCase);

    internal static void Prepare(Runspace runspace, int seed, TextReader input)
    {
        runspace.SessionStateProxy.SetVariable(InputName, Lines(input));
        SeededRandom.Restart(seed);
        using PowerShell shell = PowerShell.Create(runspace);
        shell.AddCommand("Get-Random").AddParameter("SetSeed", SeededRandom.NextSeed()).Invoke();
    }

    static IEnumerator Lines(TextReader input)
    {
        while (input.ReadLine() is string line) yield return line;
    }

    public static void Exit(int code)
    {
        Host.Current.End(code);
        throw new PipelineStoppedException(); // No `catch` or `trap` of a script stops this one.
    }
}

public sealed class SeededRandom : Random
{
    static ulong state;

    public SeededRandom() : base(NextSeed()) { }

    public SeededRandom(int seed) : base(seed) { }

    public static new SeededRandom Shared { get; private set; }

    internal static void Restart(int seed)
    {
        state = (ulong)seed << 32;
        Shared = new SeededRandom();
    }

    // Scrambled, because .NET's generator gives related numbers for related seeds.
    internal static int NextSeed()
    {
        ulong mixed = ++state * 0x9E3779B97F4A7C15;
        return (int)((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 >> 33);
    }
}
