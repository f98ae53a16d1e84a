toprope_layer(profile USES timing)
target_compile_options(toprope_profile PRIVATE -O0)

file(READ report.html page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(toprope_profile PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
