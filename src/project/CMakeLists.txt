toprope_layer(project USES compiler operator)
# Its time goes to waiting for the host compiler.
target_compile_options(toprope_project PRIVATE -O0)

file(GLOB starters RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS starter/*.in)
foreach(starter IN LISTS starters)
  file(READ ${starter} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${starter})
  file(CONFIGURE OUTPUT ${starter}c CONTENT "R\"text(@text@)text\"\n" @ONLY)
endforeach()
target_include_directories(toprope_project PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
