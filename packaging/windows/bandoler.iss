; Inno Setup's recipe for an installer round dist\bandoler. It has not been tested.
#ifndef Version
  #error Give the version: iscc /DVersion=1.2.3
#endif

[Setup]
AppName=BANDOLER
AppVersion={#Version}
DefaultDirName={autopf}\BANDOLER
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\..\LICENSE
OutputDir=..\..\dist
OutputBaseFilename=bandoler-setup

[Files]
Source: "..\..\dist\bandoler\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\BANDOLER"; Filename: "{app}\bandoler-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.bandoler"; ValueType: string; ValueData: "BANDOLER.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\BANDOLER.Project"; ValueType: string; ValueData: "BANDOLER project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\BANDOLER.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\bandoler-window.exe,0"
Root: HKA; Subkey: "Software\Classes\BANDOLER.Project\shell\open\command"; ValueType: string; ValueData: """{app}\bandoler-window.exe"" ""%1"""
