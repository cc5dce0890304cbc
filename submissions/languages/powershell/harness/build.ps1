# Compiles the harness. The bot itself is parsed when it loads.
$ErrorActionPreference = 'Stop'
Add-Type -Path (Get-ChildItem *.cs).FullName -OutputAssembly "$PWD/tenguess.dll"
[IO.File]::Move('tenguess.dll', 'program')
