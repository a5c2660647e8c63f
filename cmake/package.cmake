# `cpack` in the build folder makes a Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DESCRIPTION "\
randsweep spreads the points of a sweep over MPI ranks, and writes every error
and singular-value spectrum to one HDF5 file. This package holds the program,
the C library with its headers, example jobs and Slurm scripts.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The randsweep project")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds the libraries. It cannot know of the launcher, nor of the headers' mpi.h.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MPI_C_mpich_LIBRARY)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "mpich, libmpich-dev")
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, libopenmpi-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")

include(CPack)
