# cmake -DROOT=folder -DFILES=a|b -DOUTPUT=file.c -P embed.cmake: defines embedded_files from the files.
string(REPLACE "|" ";" FILES "${FILES}")
set(table "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND table "{\"${path}\", (const char[]){${bytes}0}},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"common/support/embedded.h\"\nconst EmbeddedFile embedded_files[] = {\n${table}{0}};\n")
