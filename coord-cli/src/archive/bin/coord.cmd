@echo off
rem Runs coord from the directory above this file's own.
setlocal DisableDelayedExpansion
set "COORD_JAVA=java.exe"
if defined JAVA_HOME set "COORD_JAVA=%JAVA_HOME%\bin\java.exe"
set "COORD_JARS=%~dp0..\lib\*"
if defined COORD_CLASSPATH set "COORD_JARS=%COORD_JARS%;%COORD_CLASSPATH%"
"%COORD_JAVA%" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData %COORD_JAVA_OPTS% -cp "%COORD_JARS%" dev.coord.cli.Main %*
exit /b %ERRORLEVEL%
