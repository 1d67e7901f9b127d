# Writes glad's loader under OUT, with its symbols renamed so that a caller's own glad cannot clash.
execute_process(
  COMMAND ${PYTHON} -m glad --quiet --reproducible --out-path ${OUT} --api gl:core=4.3,egl=1.5
          --extensions EGL_EXT_device_enumeration,EGL_EXT_device_query,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_MESA_platform_surfaceless
          c --loader --mx
  COMMAND_ERROR_IS_FATAL ANY)
foreach(file src/gl.c src/egl.c include/glad/gl.h include/glad/egl.h)
  file(READ ${OUT}/${file} text)
  string(REGEX REPLACE "(glad_egl|gladLoad|GLAD_EGL_)" "plumbline_\\1" text "${text}")
  file(WRITE ${OUT}/${file} "${text}")
endforeach()
