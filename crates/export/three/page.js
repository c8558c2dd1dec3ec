import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { loadPlant, wind } from './spinney.js';

const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {string[]} */
const files = JSON.parse(element('files').textContent ?? '[]');
const plants = await Promise.all(files.map((file) => loadPlant(`./${encodeURIComponent(file)}`)));

const sizes = plants.map((plant) => new THREE.Box3().setFromObject(plant).getSize(new THREE.Vector3()));
const height = Math.max(...sizes.map((size) => size.y));
const spacing = 1.05 * Math.max(...sizes.map((size) => Math.max(size.x, size.z)));
const columns = Math.ceil(Math.sqrt(plants.length));
const rows = Math.ceil(plants.length / columns);
const span = Math.max(columns * spacing, height);
const mixers = plants.map((plant, index) => {
  plant.position.set((index % columns) - (columns - 1) / 2, 0, (rows - 1) / 2 - Math.floor(index / columns));
  plant.position.multiplyScalar(spacing);
  const mixer = new THREE.AnimationMixer(plant);
  if (plant.animations.length) mixer.clipAction(plant.animations[0]).play();
  return mixer;
});

const sun = new THREE.DirectionalLight(0xfff4e0, 3);
sun.position.set(-0.7, 1.2, 0.8).multiplyScalar(span);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.bias = -0.001;
Object.assign(sun.shadow.camera, { left: -span, right: span, top: span, bottom: -span, near: 0, far: 4 * span });
const ground = new THREE.Mesh(new THREE.CircleGeometry(60 * span), new THREE.MeshLambertMaterial({ color: 0x6f7a52 }));
ground.rotateX(-Math.PI / 2).receiveShadow = true;
const land = plants.find((plant) => plant.getObjectByName('terrain'));
if (land) ground.position.y = new THREE.Box3().setFromObject(land.getObjectByName('terrain') ?? land).min.y - 0.05;
const scene = new THREE.Scene().add(...plants, ground, sun, new THREE.HemisphereLight(0xdfeeff, 0x80785f, 1.8));
scene.background = new THREE.Color(0xbcd6ee);
scene.fog = new THREE.Fog(scene.background, 5 * span, 50 * span);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.NeutralToneMapping;
renderer.setPixelRatio(devicePixelRatio);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 1, span / 100, 100 * span);
camera.position.set(0.3 * span, 0.5 * height + 0.1 * span, 1.3 * span);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.y = 0.45 * height;
if (land) {
  const { min, max } = new THREE.Box3().setFromObject(land);
  controls.target.lerpVectors(min, max, 0.5);
  camera.position.set(0.15 * span, 0, 0.42 * span).add(controls.target).setY(max.y + 0.03 * span);
  camera.near = span / 2000;
}

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();
element('speed').oninput = () => (wind.speed = element('speed').valueAsNumber);
renderer.setAnimationLoop((milliseconds) => {
  mixers.forEach((mixer) => mixer.setTime(milliseconds / 1000));
  controls.update();
  renderer.render(scene, camera);
  element('figures').textContent = `${renderer.info.render.triangles.toLocaleString('en')} triangles drawn`;
});
