# Writes OUT: an initialiser of {name, text} for each file in the folder SHADERS.
file(GLOB names RELATIVE ${SHADERS} ${SHADERS}/*)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${SHADERS}/${name} text)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUT} "${entries}")
