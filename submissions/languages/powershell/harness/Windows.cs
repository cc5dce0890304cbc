// What a script that was written on Windows expects to find around it.
using System;
using System.IO;
using System.Management.Automation.Runspaces;

namespace Tenguess;

static class Windows
{
    const string Folder = "bot", Words = "wordlist.txt";

    // PowerShell leaves these out on Linux, mostly because a program has the name.
    static readonly (string Name, string Command)[] Aliases =
    [
        ("ac", "Add-Content"), ("cat", "Get-Content"), ("clear", "Clear-Host"), ("compare", "Compare-Object"),
        ("cp", "Copy-Item"), ("cpp", "Copy-ItemProperty"), ("diff", "Compare-Object"), ("kill", "Stop-Process"),
        ("ls", "Get-ChildItem"), ("mv", "Move-Item"), ("ps", "Get-Process"), ("rm", "Remove-Item"),
        ("rmdir", "Remove-Item"), ("sc", "Set-Content"), ("sleep", "Start-Sleep"), ("sort", "Sort-Object"),
        ("tee", "Tee-Object"), ("write", "Write-Output"),
    ];

    // Moves to a folder that holds none of the harness's files, since golfers write `gc *t`. Returns the one it left.
    public static string EnterFolder()
    {
        string outer = Environment.CurrentDirectory, words = Path.Combine(outer, Words);
        Directory.CreateDirectory(Folder);
        if (File.Exists(words))
            // Cmdlets take a backslash for a slash, but to .NET's methods it is part of the file's name.
            foreach (string name in new[] { $"{Folder}/{Words}", $"{Folder}/.\\{Words}", $"{Folder}\\{Words}" })
                File.CreateSymbolicLink(name, words);
        // An entry of several files finds those at its top, and those beside its main file.
        string main = Environment.GetEnvironmentVariable("TENGUESS_MAIN");
        foreach (string folder in main.Contains('/') ? ["entry", Path.GetDirectoryName(main)] : Array.Empty<string>())
            foreach (string own in Directory.EnumerateFileSystemEntries(Path.Combine(outer, folder)))
                if (Path.GetFileName(own) is var name && name != "bot.ps1" && !Path.Exists($"{Folder}/{name}"))
                    File.CreateSymbolicLink($"{Folder}/{name}", own);
        Environment.CurrentDirectory = Folder;
        // Or `date` would be the Linux program, and not short for Get-Date.
        Environment.SetEnvironmentVariable("PATH", Environment.CurrentDirectory + "/no-programs");
        return outer;
    }

    public static InitialSessionState Session()
    {
        var session = InitialSessionState.CreateDefault();
        foreach (var (name, command) in Aliases) session.Commands.Add(new SessionStateAliasEntry(name, command));
        session.Commands.Remove("Clear-Host", typeof(SessionStateFunctionEntry));
        session.Commands.Add(new SessionStateFunctionEntry("Clear-Host", ""));
        return session;
    }
}
