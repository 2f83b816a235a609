/* The key `faults`. */
#include "config/key_tables.h"

static const config_key component = {NUMBER("", any_number, "a number")};

/* clang-format off */
#define TRACTIONS \
  {VALUE("normal", "the normal traction in Pa, negative in compression")}, \
  {VALUE("strike", "the traction along strike in Pa, positive if right-lateral")}, \
  {VALUE("dip", "the traction down dip in Pa, positive on a normal fault")}, \
  {VALUE("xx", "a component of a stress in Pa")}, {VALUE("yy", "a component of a stress in Pa")}, \
  {VALUE("zz", "a component of a stress in Pa")}, {VALUE("xy", "a component of a stress in Pa")}, \
  {VALUE("yz", "a component of a stress in Pa")}, {VALUE("xz", "a component of a stress in Pa")}

#define SLIP_WEAKENING \
  {VALUE("static", "the static coefficient of friction"), .required = true, .mistaken = "mu_s"}, \
  {VALUE("dynamic", "the dynamic coefficient of friction"), .required = true, .mistaken = "mu_d"}, \
  {VALUE("distance", "the slip in m over which friction falls"), .required = true, .mistaken = "d_c"}, \
  {VALUE("cohesion", "the strength in Pa without pressure, which is not negative"), .fallback = "0"}, \
  {VALUE("forced_time", "the time in s from which friction falls even without slip"), .fallback = "1e30"}, \
  {NUMBER("forced_duration", not_negative, "the time in s that this fall takes"), .fallback = "0"}

#define RATE_AND_STATE \
  {VALUE("a", "the direct effect"), .required = true}, \
  {VALUE("b", "the evolution effect"), .required = true}, \
  {VALUE("f0", "the friction of steady sliding at v0"), .required = true}, \
  {VALUE("v0", "the reference slip rate in m/s"), .required = true}, \
  {VALUE("distance", "the slip in m over which the state evolves"), .required = true, .mistaken = "L"}, \
  {VALUE("initial_rate", "the slip rate at t = 0 in m/s"), .required = true}
/* clang-format on */

static const config_key traction_keys[] = {TRACTIONS, {0}};
static const config_key nucleation_keys[] = {
    {NUMBER("duration", durations, "the time in s over which it rises"), .required = true}, TRACTIONS, {0}};

static const config_key slip_weakening_keys[] = {SLIP_WEAKENING, {0}};
static const config_key regularized_keys[] = {
    SLIP_WEAKENING,
    {VALUE("relaxation_length", "the slip in m over which the strength follows the pressure"), .required = true},
    {VALUE("reference_rate", "the rate in m/s that is added to the slip rate in that relaxation"), .required = true},
    {0}};

static const config_key pressurization_keys[] = {
    {VALUE("thermal_diffusivity", "the diffusivity of heat in m^2/s"), .required = true},
    {VALUE("hydraulic_diffusivity", "the diffusivity of the pore pressure in m^2/s"), .required = true},
    {VALUE("heat_capacity", "the heat capacity in J/(m^3 K)"), .required = true},
    {VALUE("pressure_per_kelvin", "the undrained rise of the pore pressure in Pa/K"), .required = true},
    {VALUE("half_width", "the standard deviation in m of the Gaussian shear zone"), .required = true},
    {VALUE("temperature", "the temperature at t = 0 in K"), .fallback = "0"},
    {VALUE("pressure", "the pore pressure at t = 0 in Pa, by which the load's pressure is lessened"), .fallback = "0"},
    {0}};

static const config_key rate_and_state_keys[] = {RATE_AND_STATE, {0}};
static const config_key fast_weakening_keys[] = {
    RATE_AND_STATE,
    {VALUE("weak", "the friction of fast sliding"), .required = true},
    {VALUE("weak_rate", "the slip rate in m/s above which friction drops to that"), .required = true},
    {MAP("thermal_pressurization", pressurization_keys, "the heating of the pore fluid by friction")},
    {0}};

static const key_choice pulses[] = {{"yoffe", 0}, {"gaussian", 1}, {0}};
static const config_key imposed_keys[] = {
    {VALUE("strike", "the final slip along strike in m, positive if right-lateral"), .fallback = "0"},
    {VALUE("dip", "the final slip down dip in m, positive on a normal fault"), .fallback = "0"},
    {VALUE("start", "the time in s at which the slip begins"), .fallback = "0"},
    {CHOICE("pulse", pulses, "the shape of the slip rate"), .fallback = "yoffe"},
    {VALUE("rise_time", "the length of the pulse in s"), .required = true},
    {VALUE("smoothing_time", "the half width in s of the triangle that smooths Yoffe's pulse")},
    {0}};

static const config_key fault_keys[] = {
    {INTEGER("tag", fault_tags, "the tag of the fault's faces in the mesh: 3, or 65 to 255"), .fallback = "3"},
    {LIST("facing", component, "a direction [x, y, z] towards the fault's front; by default its hanging wall"),
     .length = 3},
    {LIST("behind", coordinate_key, "a point [x, y, z] at the fault's back, in place of `facing`"), .length = 3},
    {CHOICE("prestress", switches, "whether `prestress` loads this fault"), .fallback = "true"},
    {MAP("traction", traction_keys, "what is added to the traction of `prestress`")},
    {MAP("nucleation", nucleation_keys, "a further traction, which rises smoothly from t = 0")},
    {MAP("slip_weakening", slip_weakening_keys, "linear slip weakening")},
    {MAP("regularized_slip_weakening", regularized_keys, "slip weakening for a fault between two materials")},
    {MAP("ageing", rate_and_state_keys, "rate-and-state friction with the ageing law"), .mistaken = "aging"},
    {MAP("slip_law", rate_and_state_keys, "rate-and-state friction with the slip law")},
    {MAP("fast_weakening", fast_weakening_keys, "rate-and-state friction with fast velocity weakening")},
    {MAP("imposed_slip", imposed_keys, "slip that is given, whatever the traction")},
    {0}};

const config_key fault_key = {MAP("", fault_keys, "a fault, with one of the six laws")};
